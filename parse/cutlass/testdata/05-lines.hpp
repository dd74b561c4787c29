void load(Pipe pipe, State write, Storage& storage, Params const& params) {
  auto [from, to] = tma_partition(params.tma, _0{}, Layout<_1>{},
      group_modes<0, 2>(make_tensor(make_smem_ptr(
          storage.tensors.
              tile.begin()), TileLayout{})),
      group_modes<0, 2>(matrix));
  pipe
    .producer_acquire( //= producer_acquire @pipe
      write);
  cute::
  copy( //= tma_load @pipe >tile
    params.tma->with(
      *pipe.producer_get_barrier(write), //= producer_get_barrier @pipe
      mask(1, 2)),
    from(_, 0),
    to(_, write.index()));
  copy(params.tma.with(*pipe.producer_get_barrier(write)), from, to); //= tma_load @pipe >tile; producer_get_barrier @pipe
}
