struct Loop {
  void mma(PipeK keys, PipeV values, State read, Storage& storage, int tiles) {
    Tensor k = mma.partition_fragment_B(make_tensor(make_smem_ptr(storage.k.data()), LayoutK{}));
    Tensor v = mma.partition_fragment_B(make_tensor(make_smem_ptr(storage.v.data()), LayoutV{}));
    Tensor p = make_tensor<half>(Shape<_8>{});
    auto consumer_wait = [](auto& pipeline, auto& state) {
      auto token = pipeline.consumer_try_wait(state); //= consumer_try_wait @keys,values steady
      pipeline.consumer_wait(state, token); //= consumer_wait @keys,values steady
    };
    if constexpr (Keys) {
      auto finish = [&]() INLINE_MACRO { keys.consumer_release(read); }; //= consumer_release @keys steady
      auto step = [&](auto const& operand) __attribute__((always_inline)) -> void {
        flash::gemm<true, 0>(mma, p, operand(_, _, _, read.index()), sum); //= wgmma @keys <k steady
      };
      for (; tiles > 0; --tiles) {
        consumer_wait(keys, read); //= consumer_wait @keys steady
        step(k);
        finish();
      }
    } else {
      auto step = [&] {
        consumer_wait(values, read); //= consumer_wait @values
        flash::gemm(mma, p, v(_, _, _, read.index()), sum); //= wgmma @values <v
      };
      step();
      for_each(make_int_sequence<1>{}, [&](auto) { values.consumer_release(read); }); //= consumer_release @values
    }
    auto never_called = [&] { warpgroup_arrive(); }; //= wgmma_arrive
  }
};
