struct Loop {
  void mma(Pipe pipe, State read, Storage& storage) {
    Tensor k = mma.make_fragment_B(make_tensor(make_smem_ptr(storage.k.data()), K{}));
    pipe.consumer_wait(read); //= consumer_wait @pipe
    multiply_from_zero(mma, q, k(_, _, read.index()), sum); //= call @pipe <k
    pipe.consumer_release(read); //= consumer_release @pipe
  }
};
