// Names mislead here on purpose: only definitions count.
template <class Policy>
struct Loop {
  using Pipe = cutlass::PipelineTmaUmmaAsync<Policy::Stages>;
  using Staged = decltype(tile_to_shape(Atom{}, append(Tile{}, Int<Policy::Stages>{})));
  using Single = decltype(tile_to_shape(Atom{}, typename Policy::Tile{}));
  using Optional = cute::conditional_t<Policy::Has, cute::array_aligned<half, cute::cosize_v<Single>>, cute::array<half, 0>>;
  struct SharedStorage {
    struct TensorStorage : cute::aligned_struct<128> {
      ALIGNED(1024) cute::ArrayEngine<half, cute::cosize_v<Staged>> smem_A;
      union {
        alignas(128) cute::array<half, cute::cosize_v<Staged>> smem_B;
        alignas(128) cute::array<half, cute::cosize_v<Staged>> smem_B_turned;
      };
      Optional smem_bias;
    } tensors;
    cute::TmaDescriptor map;
    typename Pipe::SharedStorage barriers;
  };
  template <class T, class U> struct Operands { T first; U second; };

  auto load_init(TensorStorage& storage) {
    Tensor sB = make_tensor(make_smem_ptr(storage.smem_A.begin()), Staged{});
    Tensor sA = make_tensor(make_smem_ptr(storage.smem_B.begin()), Staged{});
    auto [g1, s1] = tma_partition(tma, group_modes<0, 2>(sB), group_modes<0, 2>(matrix));
    return cute::make_tuple(g1, s1, slice.partition_D(as_position_independent_swizzle_tensor(sA)));
  }
  auto mma_init(TensorStorage& storage) {
    Tensor x = make_tensor(make_smem_ptr(storage.smem_A.begin()), Staged{});
    Tensor y = make_tensor(make_smem_ptr(storage.smem_B_turned.begin()), Staged{});
    return Operands{Mma::make_fragment_A(make_tensor(x.data(), Other{})), Mma::make_fragment_B(y)};
  }
  template <class Inputs>
  void load(Pipe pipeline, State write, Inputs const& inputs) {
    auto [from, tBsB, tAsA] = inputs;
    pipeline.producer_acquire(write); //= producer_acquire @main_pipeline
    auto* full = pipeline.producer_get_barrier(write); //= producer_get_barrier @main_pipeline
    copy(tma.with(*full), from, tBsB(_, write.index())); //= tma_load @main_pipeline >smem_A
    copy(tma.with(*full), from, get<2>(inputs)); //= tma_load @main_pipeline >smem_B
    copy(tma.with(*full), from, make_identity_tensor(shape(tAsA))); //= tma_load @main_pipeline unresolved
    copy(tma.with(*full), from, smem_bias_view); //= tma_load @main_pipeline unresolved
  }
  template <class Sums, class Inputs>
  void mma(cute::tuple<Pipe, Sums> pipes, State read, Inputs const& inputs) {
    auto [main_pipeline, sums] = pipes;
    auto [tCrB, tCrA] = inputs;
    sums.producer_acquire(write); //= producer_acquire @sums
    main_pipeline.consumer_wait(read); //= consumer_wait @main_pipeline
    cute::gemm(mma, tCrB, inputs.second, sum); //= umma @main_pipeline,sums <smem_A,smem_B_turned
    cute::gemm(mma, make_fragment_like(tCrB), tCrA, sum); //= umma @main_pipeline,sums <smem_B_turned
    main_pipeline.consumer_release(read); //= consumer_release @main_pipeline
  }
};
