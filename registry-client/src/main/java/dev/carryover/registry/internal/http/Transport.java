package dev.carryover.registry.internal.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.internal.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Single HTTP exchanges, on a client that starts at first use.
 *
 * <p>Before Java 21 an {@link HttpClient} cannot be closed, and its selector thread lingers until
 * garbage collection. That thread joins the group of the thread that builds the client, and ends
 * when interrupted, so the client is built inside a group of our own.
 */
final class Transport implements AutoCloseable {
  private record Running(HttpClient client, ExecutorService workers, ThreadGroup threads) {}

  private static final String THREAD_NAME = "carryover-registry-http";

  private final HttpClient.Builder builder;
  private final Duration readTimeout;
  private final Duration attemptTimeout;
  private final Set<CompletableFuture<?>> exchanges = ConcurrentHashMap.newKeySet();
  private @Nullable Running running;
  private boolean closed;

  Transport(Settings settings) {
    Duration connectTimeout = settings.millis(HttpKeys.CONNECT_TIMEOUT);
    readTimeout = settings.millis(HttpKeys.READ_TIMEOUT);
    attemptTimeout = connectTimeout.plus(readTimeout);
    builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER) // Credentials go only where configured.
            .connectTimeout(connectTimeout);
    new Tls(settings).load().accept(builder);
    proxy(settings).ifPresent(builder::proxy);
  }

  private static Optional<ProxySelector> proxy(Settings settings) {
    Optional<String> host = settings.text(HttpKeys.PROXY_HOST);
    int port = settings.number(HttpKeys.PROXY_PORT);
    if (host.isPresent() && (port < 1 || port > 0xFFFF)) {
      throw new ConfigException("proxy.host needs a proxy.port from 1 to 65535");
    }
    return host.map(name -> ProxySelector.of(InetSocketAddress.createUnresolved(name, port)));
  }

  HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
    CompletableFuture<HttpResponse<byte[]>> exchange = begin(request.timeout(readTimeout).build());
    try {
      // The request's own timeout ends with the headers, and a body can stall too.
      return exchange.get(attemptTimeout.toMillis(), MILLISECONDS);
    } catch (TimeoutException e) {
      throw new HttpTimeoutException("the response timed out");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    } catch (CancellationException e) {
      throw closedFailure();
    } finally {
      exchange.cancel(true);
      exchanges.removeIf(CompletableFuture::isDone);
    }
  }

  private synchronized CompletableFuture<HttpResponse<byte[]>> begin(HttpRequest request) {
    if (closed) {
      throw closedFailure();
    }
    if (running == null) {
      running = start();
    }
    var exchange = running.client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
    exchanges.add(exchange);
    return exchange;
  }

  @SuppressWarnings("removal") // Java 17 keeps an empty group forever unless it is a daemon.
  private Running start() {
    var threads = new ThreadGroup(THREAD_NAME);
    if (Runtime.version().feature() < 19) {
      threads.setDaemon(true);
    }
    ExecutorService workers =
        Executors.newCachedThreadPool(
            task -> {
              var thread = new Thread(threads, task, THREAD_NAME);
              thread.setDaemon(true);
              return thread;
            });
    builder.executor(workers);
    return new Running(
        CompletableFuture.supplyAsync(builder::build, workers).join(), workers, threads);
  }

  private static RegistryException closedFailure() {
    return new RegistryException("The schema registry client is closed", null);
  }

  @Override
  public synchronized void close() {
    closed = true;
    exchanges.forEach(exchange -> exchange.cancel(true));
    if (running != null) {
      running.workers.shutdownNow();
      endThreads(running.threads);
      running = null;
    }
  }

  private static void endThreads(ThreadGroup group) {
    var found = new Thread[group.activeCount()];
    // The JVM's common pool may have started a thread in the group. That one is not ours to end.
    List<Thread> ours =
        Arrays.stream(found, 0, group.enumerate(found))
            .filter(thread -> thread.getName().matches("HttpClient-.*|" + THREAD_NAME))
            .toList();
    ours.forEach(Thread::interrupt);
    try {
      for (Thread thread : ours) {
        thread.join(1000);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
