package dev.segue.storage;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class FileOutputTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskNamesThePath() {
    assertThatThrownBy(() -> new LocalStorage().overwrite("/dev/full", new byte[1]))
        .hasMessage("/dev/full: No space left on device");
  }
}
