package dev.carryover.enhancing;

import static dev.carryover.enhancing.Marks.mark;
import static dev.carryover.enhancing.Marks.markOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import post.Content;
import post.Parcel;
import post.Part;
import post.Refused;

/** What enhanced Thrift classes do. */
public final class ThriftCopies {
  private ThriftCopies() {}

  private static Parcel parcel() {
    return mark(new Parcel(new ArrayList<>(List.of(part("a"), part("b")))), "parcel")
        .setSpares(Map.of("key", part("spare")))
        .setContent(mark(Content.part(part("inside")), "content"));
  }

  private static Part part(String mark) {
    return mark(new Part(1), mark);
  }

  public static void jacksonReadsBackUnionsAndUnsetPrimitives() throws Exception {
    ObjectMapper mapper = new ObjectMapper();
    Parcel parcel =
        new Parcel(List.of(new Part(), new Part(0))).setContent(Content.part(new Part(3)));

    Parcel back = mapper.readValue(mapper.writeValueAsString(parcel), Parcel.class);

    assertThat((Object) back).isEqualTo(parcel);
    assertThat(back.parts).extracting(Part::isSetId).containsExactly(false, true);
  }

  public static void copies() {
    Parcel parcel = parcel();
    for (Parcel copy : List.of(new Parcel(parcel), parcel.deepCopy())) {
      assertThat(copy).isEqualTo(parcel);
      assertThat(
              List.<Object>of(
                  copy,
                  copy.parts.get(0),
                  copy.parts.get(1),
                  copy.spares.get("key"),
                  copy.content,
                  copy.content.getPart()))
          .map(Marks::markOf)
          .containsExactly("parcel", "a", "b", "spare", "content", "inside");
    }
  }

  public static void anExceptionsCopy() {
    Refused copy = mark(new Refused(part("why")), "refused").deepCopy();
    assertThat(markOf(copy)).isEqualTo("refused");
    assertThat(markOf(copy.part)).isEqualTo("why");
  }

  public static void clearedAndNewStructsHaveNone() {
    Parcel parcel = parcel();
    parcel.clear();
    assertThat(markOf(parcel)).isEmpty();
    assertThat(markOf(new Part(1))).isEmpty();
  }
}
