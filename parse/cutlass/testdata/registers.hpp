// Operands that go through registers, cp.async, and pipelines that share a name.
struct Loop {
  using PipeA = cutlass::PipelineAsync<2>;
  using PipeB = cutlass::PipelineAsync<3>;
  struct Storage {
    half a[2 * 4096];
    half b[3 * 4096];
  };
  void load_a(PipeA pipe, State write, Storage& storage) {
    Tensor to = make_tensor(make_smem_ptr(storage.a), A{});
    pipe.producer_acquire(write); //= producer_acquire @pipe_a
    copy_if(tiled, inside, from, to(_, write.index())); //= async_copy @pipe_a >a
    pipe.producer_commit(write, cpasync_barrier_arrive); //= producer_commit @pipe_a
  }
  void load_b(PipeB pipe, State write, Storage& storage) {
    Tensor to = make_tensor(make_smem_ptr(storage.b), B{});
    pipe.producer_acquire(write); //= producer_acquire @pipe_b
    copy_if(tiled, inside, from, to(_, write.index())); //= async_copy @pipe_b >b
    pipe.producer_commit_local(write); //= producer_commit @pipe_b
  }
  template <class Any>
  void load_tail(Any pipe, State write) { pipe.producer_tail(write); } //= producer_tail @pipe_a,pipe_b
  void mma(PipeA pipe_a, PipeB pipe_b, State read_a, State read_b, Storage& storage) {
    Tensor a = make_tensor(make_smem_ptr(storage.a), A{}), b = make_tensor(make_smem_ptr(storage.b), B{});
    Tensor x = mma.partition_fragment_A(a(_, _, 0)), y = make_fragment_like(b(_, _, 0));
    pipe_a.consumer_wait(read_a); //= consumer_wait @pipe_a
    pipe_b.consumer_wait(read_b); //= consumer_wait @pipe_b
    copy(tiled, a(_, _, read_a.index()), thread.retile_D(x)); //= smem_read @pipe_a <a
    copy(tiled, b(_, _, read_b.index()), thread.retile_D(y)); //= smem_read @pipe_b <b
    cute::gemm(mma, make_zip_tensor(x, scales), y, sum); //= mma @pipe_a,pipe_b <a,b
    pipe_a.consumer_release(read_a); //= consumer_release @pipe_a
    pipe_b.consumer_release(read_b); //= consumer_release @pipe_b
  }
};
