package dev.carryover.examples.requestreply;

import static dev.carryover.UnknownFields.none;

import dev.carryover.examples.Comparison;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import java.util.Comparator;
import java.util.List;

/** An old and a new caller each ask once, and an old and a new server each answer both. */
public final class RequestReply implements Example {
  @Override
  public String name() {
    return "request-reply";
  }

  @Override
  public Report run(Sandbox sandbox) {
    String requests = sandbox.topic("requests");
    String replies = sandbox.topic("replies");
    var older = new OldServer.Request("request-1", 1, none());
    var newer = new NewServer.Request("request-2", 2, "NO", none());
    sandbox.send(requests, "old-caller", older);
    sandbox.send(requests, "new-caller", newer);

    sandbox.start(OldServer.topology(requests, replies, sandbox.config()));
    sandbox.start(NewServer.topology(requests, replies, sandbox.config()));

    // Each caller reads the topic with its own types, and picks the replies to its own request.
    List<OldServer.Reply> toOlder =
        sandbox.receive(replies, OldServer.Reply.class, 4).stream()
            .filter(reply -> reply.request().id().equals(older.id()))
            .sorted(Comparator.comparing(OldServer.Reply::server))
            .toList();
    List<NewServer.Reply> toNewer =
        sandbox.receive(replies, NewServer.Reply.class, 4).stream()
            .filter(reply -> reply.request().id().equals(newer.id()))
            .sorted(Comparator.comparing(NewServer.Reply::server))
            .toList();
    return new Comparison(
            """
            Old and new callers and servers share a request topic and a reply topic.
            The old ones know of neither the request's country nor the reply's days.
            """)
        .add(
            "Old caller, new server",
            new OldServer.Reply(older, "new", 450, none()),
            toOlder.get(0))
        .add(
            "Old caller, old server",
            new OldServer.Reply(older, "old", 450, none()),
            toOlder.get(1))
        .add(
            "New caller, new server",
            new NewServer.Reply(newer, "new", 900, 7, none()),
            toNewer.get(0))
        .add(
            "New caller, old server",
            new NewServer.Reply(newer, "old", 900, null, none()),
            toNewer.get(1))
        .report();
  }
}
