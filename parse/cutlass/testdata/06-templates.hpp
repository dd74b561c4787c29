template <int Depth, class Policy = Default<Pair<int, int>>>
struct Loop {
  using Pipe = cute::conditional_t<Depth<3, cutlass::PipelineAsync<Depth>, cutlass::PipelineTmaAsync<Depth>>;
  using Element = cute::conditional_t<cute::sizeof_bits_v<half> < 8, uint8_t, half>;
  using Tile = Layout<Shape<_64, Int<(Depth > 2 ? 32 : 64)>, Int<Depth>>>;
  struct SharedStorage {
    cute::ArrayEngine<Pair<Element, Element>, cute::cosize_v<Tile>> left;
    cute::ArrayEngine<Element, cute::cosize_v<Tile>> right;
  };
  void mma(Pipe pipe, State read, SharedStorage& storage, int i, int n) {
    Tensor a = group_modes<0, rank<1, 2>(x) - 1>(make_tensor(make_smem_ptr(storage.left.data()), Tile{}));
    Tensor b = recast<Array<half, 2>>(make_tensor(make_smem_ptr(storage.right.data()), Tile{}));
    if (i < size<0>(a) && n > (i >> 1)) { pipe.template consumer_wait<true>(read); } //= consumer_wait @pipe
    cute::gemm(Mma<Atom<1, 2>, Tile>{}, a(_, i < n, n > (i)), b, sum); //= wgmma @pipe <left,right
    warpgroup_wait<(Depth > 1)>(); //= wgmma_wait @pipe
    for (i = 0; i<n; ++i) pipe.consumer_release(read); //= consumer_release @pipe
  }
};
