// A warp-specialised attention mainloop for Hopper, in the manner of a CUTLASS collective.
// It is written to be read: masking, clusters and the epilogue are left out.
#pragma once

#include <cute/tensor.hpp>
#include <cutlass/pipeline/pipeline.hpp>

namespace sample {

using namespace cute;

template <class Element, class MmaScores, class MmaOutput, class Softmax>
struct AttentionMainloop {
  static constexpr int kRows = 128, kColumns = 128, kHead = 64;
  static constexpr int kKeyStages = 2;
  static constexpr int kValueStages = 3;

  using KeyPipeline = cutlass::PipelineTmaAsync<kKeyStages>;
  using ValuePipeline = cutlass::PipelineTmaAsync<kValueStages>;
  using KeyState = typename KeyPipeline::PipelineState;
  using ValueState = typename ValuePipeline::PipelineState;

  using QueryLayout = decltype(tile_to_shape(GMMA::Layout_K_SW128_Atom<Element>{},
      Shape<Int<kRows>, Int<kHead>>{}));
  using KeyLayout = decltype(tile_to_shape(GMMA::Layout_K_SW128_Atom<Element>{},
      Shape<Int<kColumns>, Int<kHead>, Int<kKeyStages>>{}));
  using ValueLayout = decltype(tile_to_shape(GMMA::Layout_MN_SW128_Atom<Element>{},
      Shape<Int<kHead>, Int<kColumns>, Int<kValueStages>>{}));

  struct SharedStorage {
    cute::array_aligned<Element, cute::cosize_v<QueryLayout>, 128> queries;
    cute::array_aligned<Element, cute::cosize_v<KeyLayout>, 128> keys;
    cute::array_aligned<Element, cute::cosize_v<ValueLayout>, 128> values;
    cutlass::arch::ClusterTransactionBarrier queries_ready;
  };

  // One warp fetches the queries once, and then a tile of keys and one of values in turn.
  template <class Params>
  CUTLASS_DEVICE void
  load(Params const& params, SharedStorage& storage, int tiles,
       KeyPipeline key_ring, KeyState& key_write,
       ValuePipeline value_ring, ValueState& value_write) {
    Tensor sQ = make_tensor(make_smem_ptr(storage.queries.data()), QueryLayout{});
    Tensor sK = make_tensor(make_smem_ptr(storage.keys.data()), KeyLayout{});
    Tensor sV = make_tensor(make_smem_ptr(storage.values.data()), ValueLayout{});

    auto pair_up = [](auto const& tma, auto const& near, auto const& far) {
      return tma_partition(tma, group_modes<0, 2>(near), group_modes<0, 2>(far));
    };
    auto [q_from, q_to] = pair_up(params.tma_q, sQ, params.query_tile(blockIdx.x));
    auto [k_from, k_to] = pair_up(params.tma_k, sK, params.key_tiles());
    auto [v_from, v_to] = pair_up(params.tma_v, sV, params.value_tiles());

    if (!cute::elect_one_sync()) { return; }

    storage.queries_ready.arrive_and_expect_tx(sizeof(storage.queries));
    copy(params.tma_q.with(reinterpret_cast<uint64_t&>(storage.queries_ready)), q_from, q_to);

    CUTLASS_PRAGMA_NO_UNROLL
    for (int tile = 0; tile < tiles; ++tile) {
      key_ring.producer_acquire(key_write);
      auto* keys_full = key_ring.producer_get_barrier(key_write);
      copy(params.tma_k.with(*keys_full), k_from(_, tile), k_to(_, key_write.index()));
      ++key_write;

      value_ring.producer_acquire(value_write);
      auto* values_full = value_ring.producer_get_barrier(value_write);
      copy(params.tma_v.with(*values_full), v_from(_, tile), v_to(_, value_write.index()));
      ++value_write;
    }

    key_ring.producer_tail(key_write);
    value_ring.producer_tail(value_write);
  }

  // The other warps multiply the queries by each tile of keys, and the weights by the values.
  template <class Output>
  CUTLASS_DEVICE void
  mma(SharedStorage& storage, int tiles, int thread, Softmax& softmax, Output& output,
      KeyPipeline key_ring, KeyState& key_read,
      ValuePipeline value_ring, ValueState& value_read) {
    MmaScores mma_scores;
    MmaOutput mma_output;
    auto scoring = mma_scores.get_slice(thread);
    auto summing = mma_output.get_slice(thread);

    Tensor q = scoring.partition_fragment_A(make_tensor(make_smem_ptr(storage.queries.data()), QueryLayout{}));
    Tensor k = scoring.partition_fragment_B(make_tensor(make_smem_ptr(storage.keys.data()), KeyLayout{}));
    Tensor v = summing.partition_fragment_B(make_tensor(make_smem_ptr(storage.values.data()), ValueLayout{}));
    Tensor scores = partition_fragment_C(mma_scores, Shape<Int<kRows>, Int<kColumns>>{});
    Tensor weights = make_tensor<Element>(Softmax::operand_layout(scores.layout()));

    storage.queries_ready.wait(0);

    CUTLASS_PRAGMA_NO_UNROLL
    for (int tile = 0; tile < tiles; ++tile) {
      clear(scores);
      key_ring.consumer_wait(key_read);
      warpgroup_arrive();
      cute::gemm(mma_scores, q, k(_, _, _, key_read.index()), scores);
      warpgroup_commit_batch();
      warpgroup_wait<0>();
      key_ring.consumer_release(key_read);
      ++key_read;

      softmax.step(scores, weights, output);

      value_ring.consumer_wait(value_read);
      warpgroup_arrive();
      cute::gemm(mma_output, weights, v(_, _, _, value_read.index()), output);
      warpgroup_commit_batch();
      warpgroup_wait<0>();
      value_ring.consumer_release(value_read);
      ++value_read;
    }
  }
};

}  // namespace sample
