struct Loop {
  using Pipe = cutlass::PipelineTmaUmmaAsync<4, Cluster>;
  using Atom = SM90_TMA_LOAD;
  void run(Pipe pipe, State state, Storage& storage, Params const& params, cute::TmaDescriptor const* map) {
    Tensor a = make_tensor(make_smem_ptr(storage.a.begin()), A{});
    Tensor b = make_tensor(make_smem_ptr(storage.b.begin()), B{});
    Tensor scale = make_tensor(make_smem_ptr(storage.scale.begin()), S{});
    Tensor inside = make_tensor<bool>(Shape<_4>{});
    Tensor matrix = make_tensor(make_gmem_ptr(params.matrix), M{});
    pipe.producer_acquire(state); //= producer_acquire @pipe
    auto bound = params.tma.with(map, *pipe.producer_get_barrier(state)); //= producer_get_barrier @pipe
    copy(bound, matrix, a); //= tma_load @pipe >a
    copy(params.tma_b.with(map, reinterpret_cast<uint64_t&>(storage.arrived)), matrix, b); //= tma_load >b
    copy(params.tma_out.with(map), scale, matrix); //= tma_store <scale
    copy(plain.with(inside(0)), matrix, scale); //= async_copy >scale
    pipe.consumer_wait(state); //= consumer_wait @pipe
    cute::gemm(mma.with(mma.accumulate_, scale, scale), Mma::make_fragment_A(a), Mma::make_fragment_B(b), sum); //= umma @pipe <a,b
    pipe.consumer_release(state); //= consumer_release @pipe
  }
};
