// Comments and strings. pipe.producer_acquire(write); in a comment is no op.
/* Nor over
   pipe.consumer_wait(read);
   several lines. */
struct Loop {
  using Pipe = cutlass::PipelineTmaAsync</* stages, not <these> */ 1'0>;
  void run(Pipe pipe, State write, State read) {
    printf("pipe.producer_commit(write); // \" pipe.producer_tail(write);");
    char quote = '"', brace = '}'; pipe.producer_acquire(write); //= producer_acquire @pipe
    auto text = R"end(pipe.consumer_release(read); )" }
      pipe.consumer_wait(read); )end"; pipe.producer_commit(write); //= producer_commit @pipe
    int bytes = 65'536; pipe.consumer_wait(read); int more = 1'024; //= consumer_wait @pipe
    // A backslash carries a comment on: \
    pipe.consumer_wait(read);
    warpgroup_wait</* batches = */ 0>(); //= wgmma_wait @pipe
    pipe./* here too */consumer_release(read); //= consumer_release @pipe
  }
};
