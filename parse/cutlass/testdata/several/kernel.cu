#include "collective.hpp"
template <class Mainloop>
struct Kernel {
  void operator()(char* memory) {
    auto& storage = *reinterpret_cast<typename Mainloop::Storage*>(memory);
    typename Mainloop::Pipeline tiles(barriers);
    auto done = cutlass::PipelineUmmaAsync<2>(barriers, options);
    typename Mainloop::State state;
    Mainloop mainloop;
    switch (role) {
      case Role::Load: mainloop.produce(tiles, state, storage); break;
      case Role::Mma:
        mainloop.consume(tiles, done, state, storage);
        done.producer_commit(state); //= producer_commit @done
        break;
      default:
        done.consumer_wait(state); //= consumer_wait @done
        done.consumer_release(state); //= consumer_release @done
    }
  }
};
