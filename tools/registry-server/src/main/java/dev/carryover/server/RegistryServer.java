package dev.carryover.server;

import dev.carryover.registry.SchemaRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/**
 * Serves a registry to Confluent's clients and to tools such as Kafka UI. It keeps no state of its
 * own, so any number of servers can share one {@code kafka:} registry.
 */
public final class RegistryServer implements AutoCloseable {
  private final Server jetty;
  private final String url;

  private RegistryServer(Server jetty, String url) {
    this.jetty = jetty;
    this.url = url;
  }

  /** A server for this registry, which stays the caller's to close. */
  public static Builder builder(SchemaRegistry store) {
    return new Builder(store);
  }

  /** What clients set as {@code schema.registry.url}. */
  public String url() {
    return url;
  }

  public int port() {
    return URI.create(url).getPort();
  }

  /** Waits until another thread closes the server. */
  public void awaitClose() throws InterruptedException {
    jetty.join();
  }

  @Override
  public void close() {
    LifeCycle.stop(jetty);
  }

  /** By default: plain HTTP on loopback, port 8081, no credentials, requests of up to 1 MiB. */
  public static final class Builder {
    private final SchemaRegistry store;
    private InetAddress address = InetAddress.getLoopbackAddress();
    private int port = 8081;
    private @Nullable String userInfo;
    private boolean allowAnonymous;
    private int maxRequestBytes = 1 << 20;
    private @Nullable SSLContext tls;

    private Builder(SchemaRegistry store) {
      this.store = store;
    }

    /** Any address but loopback needs {@link #credentials} or {@link #allowAnonymous}. */
    public Builder address(InetAddress address) {
      this.address = address;
      return this;
    }

    /** The port, or 0 for any free one. */
    public Builder port(int port) {
      if (port < 0 || port > 0xFFFF) {
        throw new IllegalArgumentException("A port is from 0 to 65535, not " + port);
      }
      this.port = port;
      return this;
    }

    /** Demands basic authentication on every request. */
    public Builder credentials(String user, String password) {
      if (user.isEmpty() || user.contains(":") || password.isEmpty()) {
        throw new IllegalArgumentException("Credentials need a user with no colon, and a password");
      }
      this.userInfo = user + ":" + password;
      return this;
    }

    /**
     * Accepts that, without credentials, all who can reach the address can change schemas, under
     * any host name.
     */
    public Builder allowAnonymous() {
      this.allowAnonymous = true;
      return this;
    }

    public Builder maxRequestBytes(int limit) {
      if (limit < 1) {
        throw new IllegalArgumentException("The request size limit must be positive: " + limit);
      }
      this.maxRequestBytes = limit;
      return this;
    }

    /** Serves HTTPS with the context's key. */
    public Builder tls(SSLContext context) {
      this.tls = context;
      return this;
    }

    /**
     * Checks that the store answers, and starts listening.
     *
     * @throws dev.carryover.registry.RegistryException if the store cannot be used
     * @throws UncheckedIOException if the port cannot be
     */
    public RegistryServer start() {
      check();
      store.compatibility();

      String host = address.getHostAddress();
      var jetty = new Server();
      ServerConnector connector = connector(jetty);
      connector.setHost(host);
      connector.setPort(port);
      jetty.addConnector(connector);
      jetty.setHandler(
          new RestHandler(store, userInfo, userInfo == null && !allowAnonymous, maxRequestBytes));
      jetty.setErrorHandler(RestHandler::handleJettyError);
      String where = (host.contains(":") ? "[" + host + "]" : host) + ":";
      try {
        connector.open();
      } catch (IOException e) {
        throw new UncheckedIOException("The registry server cannot listen on " + where + port, e);
      }
      LifeCycle.start(jetty);
      return new RegistryServer(
          jetty, (tls == null ? "http://" : "https://") + where + connector.getLocalPort());
    }

    /** Apart from {@link #start} so that a test of it can never open a public port. */
    void check() {
      if (!address.isLoopbackAddress() && userInfo == null && !allowAnonymous) {
        throw new IllegalStateException(
            "On %s other machines could change and delete schemas."
                    .formatted(address.getHostAddress())
                + " Set credentials, or allow anonymous access explicitly");
      }
    }

    private ServerConnector connector(Server jetty) {
      var http = new HttpConfiguration();
      http.setSendServerVersion(false);
      // Subjects hold encoded slashes and percent signs. Jetty's checks protect files and
      // path-based access rules, and there are none here.
      http.setUriCompliance(UriCompliance.UNSAFE);
      var plain = new HttpConnectionFactory(http);
      if (tls == null) {
        return new ServerConnector(jetty, plain);
      }
      var ssl = new SslContextFactory.Server();
      ssl.setSslContext(tls);
      return new ServerConnector(jetty, ssl, plain);
    }
  }
}
