#ifndef LOOP_HPP
#define LOOP_HPP
#define STAGES (2 + 1)
  #  define WAIT_TWICE(p, s) \
       p.consumer_wait(s);   \
       p.consumer_wait(s)
template <class State>
void run(cutlass::PipelineAsync<STAGES> pipe, State write, State read, int tiles) {
#if !defined(ARCH_90A)
  printf("wrong architecture");
#else
  #pragma unroll (tiles > 2 ? 2 : 1)
  for (int k = 0; k < tiles; ++k) {
    pipe.producer_acquire(write); //= producer_acquire @pipe steady
#   if 0
    pipe.producer_tail(write); it's not even C++ {
#   elif FAST
    if (k % 2) {
#   else
    if (k % 3) {
#   endif
      pipe.producer_commit(write); //= producer_commit @pipe steady
    }
  }
#endif
#if 1
  pipe.consumer_wait(read); //= consumer_wait @pipe
#else
  pipe.consumer_try_wait(read);
#endif
}
void finish(cutlass::PipelineAsync<STAGES> pipe, State read) {
  pipe.consumer_release(read); //= consumer_release @pipe
}
#endif
