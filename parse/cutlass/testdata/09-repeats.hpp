struct Loop {
  static constexpr int InFlight = 2;
  using Pipe = cutlass::PipelineTmaAsync<5>;
  void mma(Pipe pipe, State read, Storage& storage, int tiles) {
    Tensor a = make_tensor(make_smem_ptr(storage.a.data()), A{});
    State release = read;
    CUTLASS_PRAGMA_UNROLL
    for (int early = 0; early < min(InFlight, tiles); ++early) {
      pipe.consumer_wait(read); //= consumer_wait @pipe
      cute::gemm(mma, a(_, read.index()), a(_, read.index()), sum); //= wgmma @pipe <a
      ++read;
    }
    CUTLASS_PRAGMA_NO_UNROLL
    while (tiles-- > InFlight) {
      pipe.consumer_wait(read); //= consumer_wait @pipe steady
      CUTLASS_PRAGMA_UNROLL
      for (int block = 0; block < 4; ++block) {
        cute::gemm(mma, a(block, read.index()), a(block, read.index()), sum); //= wgmma @pipe <a steady
        warpgroup_commit_batch(); //= wgmma_commit @pipe steady
      }
      warpgroup_wait<7>(); //= wgmma_wait @pipe steady
      pipe.consumer_release(release); //= consumer_release @pipe steady
      ++read;
      ++release;
    }
  }
  void mma_tail(Pipe pipe, State release, int tiles) {
    int left = min(InFlight, tiles);
    for (int i = 0; i < left; ++i) {
      pipe.consumer_release(release); //= consumer_release @pipe
      ++release;
    }
  }
};
