package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Confluent's message indexes: a message's position among its file's and then its parents'
 * messages, as a count and zigzag varints. The first message is the single byte 0.
 */
public final class MessageIndexes {
  private MessageIndexes() {}

  /** Text that does not spell out the types of maps and groups gives them no position. */
  static byte[] of(Descriptor message, boolean countsImplicit) {
    Deque<Integer> path = new ArrayDeque<>();
    for (Descriptor type = message; type != null; type = type.getContainingType()) {
      Descriptor parent = type.getContainingType();
      path.addFirst(
          parent == null || countsImplicit
              ? type.getIndex()
              : (int)
                  parent.getNestedTypes().stream()
                      .limit(type.getIndex())
                      .map(Descriptor::toProto)
                      .filter(ProtoDescriptors.implicitIn(parent.toProto()).negate())
                      .count());
    }
    if (path.size() == 1 && path.getFirst() == 0) {
      return new byte[1];
    }
    path.addFirst(path.size());
    byte[] bytes = new byte[10 * path.size()];
    int end = 0;
    for (int number : path) {
      end = Body.putVarint(bytes, end, Body.zigzag(number));
    }
    return Arrays.copyOf(bytes, end);
  }

  public static Descriptor read(WireInput in, FileDescriptor file) {
    long count = Cursor.unzigzag(in.readVarint());
    Descriptor message =
        pick(file.getMessageTypes(), count == 0 ? 0 : Cursor.unzigzag(in.readVarint()));
    if (count < 0) {
      throw noSuchMessage();
    }
    for (long i = 1; i < count; i++) {
      message = pick(message.getNestedTypes(), Cursor.unzigzag(in.readVarint()));
    }
    return message;
  }

  private static Descriptor pick(List<Descriptor> messages, long index) {
    if (index < 0 || index >= messages.size()) {
      throw noSuchMessage();
    }
    return messages.get((int) index);
  }

  private static Fault noSuchMessage() {
    return new Fault(
        "the message indexes name no message of the schema; the writer may have left them out or written them without zigzag");
  }
}
