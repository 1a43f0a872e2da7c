package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is kept compatible must not lean on what is not. */
class PublicSurfaceTest {
  private static final Set<String> PUBLIC =
      Set.of("dev.segue.api", "dev.segue.api.sql", "dev.segue.testkit");
  private static final List<JavaClass> CLASSES =
      new ClassFileImporter()
              .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
              .importPackages(PUBLIC)
              .stream()
              .toList();

  @Test
  void everySignatureAndSupertypeIsPublicToo() {
    assertThat(CLASSES)
        .filteredOn(PublicSurfaceTest::isPublic)
        .isNotEmpty()
        .allSatisfy(
            type ->
                assertThat(exposedBy(type))
                    .filteredOn(exposed -> exposed.getName().startsWith("dev.segue."))
                    .filteredOn(exposed -> !exposed.getName().startsWith("dev.segue.spi."))
                    .allMatch(PublicSurfaceTest::isPublic));
  }

  /** The compatibility check and the Javadoc leave out only these. */
  @Test
  void theOnlyOtherPackagesAreInternal() {
    assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrder(
            "dev.segue.api",
            "dev.segue.api.sql",
            "dev.segue.api.internal",
            "dev.segue.testkit",
            "dev.segue.testkit.internal");
  }

  private static Stream<JavaClass> exposedBy(JavaClass type) {
    return Stream.concat(
        type.getAllClassesSelfIsAssignableTo().stream(),
        type.getMembers().stream()
            .filter(PublicSurfaceTest::isVisible)
            .flatMap(member -> member.getAllInvolvedRawTypes().stream()));
  }

  private static boolean isPublic(JavaClass type) {
    return PUBLIC.contains(type.getPackageName())
        && isVisible(type)
        && type.getEnclosingClass().map(PublicSurfaceTest::isPublic).orElse(true);
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }
}
