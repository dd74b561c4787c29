struct Epilogue {
  using In = cutlass::PipelineTransactionAsync<2>;
  using Out = cutlass::PipelineTmaStore<2>;
  void load(In in, State write, Storage& storage) {
    Tensor c = make_tensor(make_smem_ptr(storage.c.data()), C{});
    uint64_t* full = in.producer_get_barrier(write); //= producer_get_barrier @in
    in.producer_acquire(write); //= producer_acquire @in
    copy(tma.with(*full), matrix, c(_, write.index())); //= tma_load @in >c
    in.producer_commit(write); //= producer_commit @in
  }
  void store(In in, State read, Out out, State write, Storage& storage) {
    Tensor c = make_tensor(make_smem_ptr(storage.c.data()), C{});
    Tensor d = make_tensor(make_smem_ptr(storage.d.data()), D{});
    Tensor values = make_fragment_like(c(_, 0));
    for (int part = 0; part < parts; ++part) {
      in.consumer_wait(read); //= consumer_wait @in steady
      copy(c(_, read.index()), values); //= smem_read @in <c steady
      in.consumer_release(read); //= consumer_release @in steady
      copy(tiled, values, d(_, write.index())); //= smem_write @out >d steady
      out.producer_commit(write); //= producer_commit @out steady
      ++write;
      out.producer_acquire(write); //= producer_acquire @out steady
    }
  }
};
