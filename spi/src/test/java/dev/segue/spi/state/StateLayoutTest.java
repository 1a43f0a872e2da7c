package dev.segue.spi.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.Primitive;
import org.junit.jupiter.api.Test;

class StateLayoutTest {
  @Test
  void aSecretIsSpelledAsADigestThatOnlyItsOwnValueMatches() {
    String secret = spell("hashSecret", "it's a \\ $1");

    assertThat(secret).matches("'sha256:[0-9a-f]{64}'");
    assertThat(StateLayout.sameText(secret, spell("salt", "it's a \\ $1"))).isTrue();
    assertThat(StateLayout.sameText(secret, spell("salt", "another"))).isFalse();
    assertThat(StateLayout.sameText(secret, spell("hashSecret", "another"))).isFalse();
  }

  private static String spell(String param, String value) {
    return StateLayout.spell(
        new Expression.Variable(
            param, Primitive.STRING, new Expression.Literal(Primitive.STRING, value)));
  }
}
