package dev.segue.operators.python;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PythonProcessTest {
  @Test
  void aMissingInterpreterIsExplained() {
    assertThatThrownBy(() -> PythonProcess.start("no-such-python", "ops.py"))
        .hasMessageContainingAll("cannot start `no-such-python`", "ops.py", "PATH");
  }
}
