namespace outer::inner {
DECLARE_SOMETHING(Loop)
template <class Pipe>
struct alignas(128) Loop final : public Base<Pipe, 2> {
  Pipe& pipe;
  CUTLASS_DEVICE
  Loop(Pipe& given, State write) : Base<Pipe, 2>{}, pipe(given), count{0} {
    pipe.producer_acquire(write); //= producer_acquire @given
  }
  bool operator<(Loop const& other) const { return count < other.count; }
public:
  template <class T>
  [[nodiscard]] CUTLASS_DEVICE static cute::tuple<int, T>
  step(Pipe& given, State write) noexcept {
    [[maybe_unused]] auto [first, second] = make_tuple(1, 2);
    given.producer_commit(write); //= producer_commit @given
    return {first, second};
  }
  auto step(Pipe& given) const -> decltype(count(1)) { given.producer_tail(end); } //= producer_tail @given
  CUTLASS_DEVICE void
  operator()(Pipe& given, State read = State{}) {
    given.consumer_wait(read); //= consumer_wait @given
  }
  void drain(Pipe& given, State read);
};
template <class Pipe>
void Loop<Pipe>::drain(Pipe& given, State read) { given.consumer_release(read); } //= consumer_release @given
__global__ void __launch_bounds__(384, 1) entry(Params params) { warpgroup_arrive(); } //= wgmma_arrive
}
