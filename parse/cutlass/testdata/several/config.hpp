#pragma once
namespace config {
constexpr int Depth = 3;
using Tile = Layout<Shape<_64, _64, Int<Depth>>>;
}
template <int N> using Ring = cutlass::PipelineTmaUmmaAsync<N>;
template <class P>
struct Loader {
  P& pipe;
  Tensor target;
  Loader(P& pipe_, Tensor target_) : pipe(pipe_), target(target_) {}
  void step(State write) {
    pipe.producer_acquire(write); //= producer_acquire @tiles
    copy(tma.with(*this->pipe.producer_get_barrier(write)), from, target); //= tma_load @tiles >tile; producer_get_barrier @tiles
  }
};
template <class T> void multiply(T const& t) { cute::gemm(mma, t, t, sum); } //= umma @tiles,done <tile
template <class T> void unused(T const& t) { cute::gemm(mma, t, t, sum); }
