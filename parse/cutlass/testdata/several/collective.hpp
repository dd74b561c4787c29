#include "kernel_parts/config.hpp"
#include <cute/tensor.hpp>
struct Collective {
  using Pipeline = Ring<config::Depth>;
  using State = typename Pipeline::PipelineState;
  struct Storage {
    cute::array_aligned<half, cute::cosize_v<config::Tile>> tile;
    auto view() { return make_tensor(make_smem_ptr(tile.data()), config::Tile{}); }
  };
  template <class P>
  void produce(P& p, State write, Storage& storage) {
    Loader<P> loader{p, storage.view()};
    loader.step(write);
  }
  template <class P, class Q>
  void consume(P& q, Q& sums, State read, Storage& storage) {
    sums.producer_acquire(read); //= producer_acquire @done
    q.consumer_wait(read); //= consumer_wait @tiles
    multiply(storage.view());
    q.consumer_release(read); //= consumer_release @tiles
  }
};
