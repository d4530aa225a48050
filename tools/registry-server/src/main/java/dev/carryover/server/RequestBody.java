package dev.carryover.server;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.NanoTime;

/** Gathers a request's body without holding a thread, so that slow clients starve no others. */
final class RequestBody implements Runnable {
  /** Jetty ends a silent connection. This ends one that sends a byte now and then. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Request request;
  private final int maxBytes;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final CompletableFuture<byte[]> whole = new CompletableFuture<>();

  private RequestBody(Request request, int maxBytes) {
    this.request = request;
    this.maxBytes = maxBytes;
  }

  /** Completes on a thread that may block. It can fail only with an {@link ApiException}. */
  static CompletableFuture<byte[]> read(Request request, int maxBytes) {
    var body = new RequestBody(request, maxBytes);
    body.run();
    return body.whole;
  }

  @Override
  public void run() {
    while (!whole.isDone()) {
      Content.Chunk chunk = request.read();
      if (chunk == null) {
        request.demand(this);
        return;
      }
      if (NanoTime.since(request.getBeginNanoTime()) > PATIENCE.toNanos() && !chunk.isLast()) {
        fail(408, "The body took over %d s to arrive".formatted(PATIENCE.toSeconds()));
      } else if (Content.Chunk.isFailure(chunk)) {
        fail(400, "The body is incomplete");
      } else if (chunk.remaining() > maxBytes - bytes.size()) {
        fail(413, "The request is over %d bytes".formatted(maxBytes));
      } else {
        bytes.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
      }
      boolean isLast = chunk.isLast();
      chunk.release();
      if (isLast) {
        whole.complete(bytes.toByteArray());
      }
    }
  }

  private void fail(int status, String message) {
    whole.completeExceptionally(new ApiException(status, message));
  }
}
