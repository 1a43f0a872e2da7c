package dev.segue.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
  record Person(String name, long age) {}

  record Chain(Chain next) {}

  private static final Row ADA =
      Row.withSchema(
          Schema.fromDDL("name string, age int, city string"), Arrays.asList("Ada", 36, null));

  @Test
  void valuesAreKnownByNameAndPosition() {
    assertThat(ADA.getString("NAME")).isEqualTo("Ada");
    assertThat(ADA.getLong(1)).isEqualTo(36);
    assertThat(ADA.as(Person.class)).isEqualTo(new Person("Ada", 36));
    assertThat(ADA.json()).isEqualTo("{\"name\":\"Ada\",\"age\":36}");
    assertThatThrownBy(() -> ADA.get("nmae")).hasMessageContaining("Did you mean `name`?");
    assertThatThrownBy(() -> ADA.getInt("city"))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("`city` is null");
  }

  @Test
  void withReplacesOrAddsAColumn() {
    Row changed = ADA.with("age", 37).with("rich", true);
    assertThat(changed).isEqualTo(Row.of("Ada", 37, null, true));
    assertThat(changed.schema().toDDL()).endsWith("rich boolean");
    assertThat(ADA.getInt("age")).isEqualTo(36);
    assertThatThrownBy(() -> ADA.with("odd", new Object()))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("no column can hold");
  }

  @Test
  void bytesCompareByContent() {
    assertThat(Row.of(List.of(new byte[] {1})))
        .isEqualTo(Row.of(List.of(new byte[] {1})))
        .hasSameHashCodeAs(Row.of(List.of(new byte[] {1})));
  }

  @Test
  void aRecordThatContainsItselfHasNoSchema() {
    assertThatThrownBy(() -> Schema.of(Chain.class)).hasMessageContaining("Chain contains itself");
  }

  @Test
  void aDeleteStaysOneWhenAValueIsReplaced() {
    Row delete = Row.withSchema(Schema.fromDDL("id int"), List.of(1)).asDelete();
    assertThat(delete.with("id", 2)).isEqualTo(Row.of(2).asDelete());
  }
}
