package dev.carryover.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalBrokerTest {
  @TempDir Path data;

  @Test
  void aLaterBrokerFindsTheTopicsInTheFolder() throws Exception {
    try (LocalBroker first = LocalBroker.start(data, 0)) {
      first.createTopics("orders");
      assertThatThrownBy(() -> first.createTopics("orders")).hasMessageContaining("exists");
      assertThatThrownBy(() -> LocalBroker.start(data, 0).close())
          .hasMessageContaining("Another broker is running");
    }

    try (LocalBroker second = LocalBroker.start(data, 0);
        Admin admin = Admin.create(Map.of("bootstrap.servers", second.bootstrapServers()))) {
      assertThat(second.bootstrapServers()).startsWith("127.0.0.1:");
      assertThat(admin.listTopics().names().get()).containsExactly("orders");
    }
  }

  @Test
  void aTakenPortIsNamed() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> LocalBroker.start(data, taken.getLocalPort()))
          .hasMessageContaining("cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
  }

  @Test
  void aFolderOfOtherFilesIsLeftAlone() throws Exception {
    Files.writeString(data.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> LocalBroker.start(data, 0))
        .hasMessageContaining("files that are not a broker's");
    assertThat(data.toFile().list()).containsExactly("notes.txt");
  }
}
