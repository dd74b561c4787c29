// Each arm is drawn, and what exclusive arms do is not mixed.
template <bool Wide, int Stages>
struct Loop {
  using Pipe = cutlass::PipelineTmaAsync<Stages>;
  struct Storage {
    cute::array_aligned<half, cute::cosize_v<Shape<_64, _64, Int<Stages>>>> narrow, wide;
  };
  void load(Pipe one, Pipe other, State write, Storage& storage) {
    auto target = [&] {
      if constexpr (Wide) { return make_tensor(make_smem_ptr(storage.wide.data()), L{}); }
      else { return make_tensor(make_smem_ptr(storage.narrow.data()), L{}); }
    }();
    auto chosen = cute::conditional_return<!Wide>(one, other);
    chosen.producer_acquire(write); //= producer_acquire @one,other
    auto* full = chosen.producer_get_barrier(write); //= producer_get_barrier @one,other
    copy(tma.with(*full), source, target); //= tma_load @one,other >narrow,wide
    if constexpr (Wide && Twice) {
      copy(tma.with(*full), source, target); //= tma_load @other >wide
    } else if constexpr (not Wide) {
      copy(tma.with(*full), source, target); //= tma_load @one >narrow
    }
  }
};
