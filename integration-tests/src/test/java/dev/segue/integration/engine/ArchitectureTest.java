package dev.segue.integration.engine;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.segue.api.Operator;
import dev.segue.planner.context.Catalog;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.StepDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.segue");
  private static final String[] BINDING = {
    "dev.segue.planner.binding..", "dev.segue.execution.binding.."
  };

  /** What each module may use, besides the extension API and storage. */
  private static final Map<String, String> ARROWS =
      Map.ofEntries(
          Map.entry("job", ""),
          Map.entry("formats", ""),
          Map.entry("expressions", "formats"),
          Map.entry("checkpoint", "job"),
          Map.entry("api", "job"),
          Map.entry("planner", "job expressions"),
          Map.entry("execution", "job planner expressions formats checkpoint"),
          Map.entry("operators", "api expressions"),
          Map.entry("sources", "formats"),
          Map.entry("sinks", "formats api"),
          Map.entry("connectors", "formats sinks"));

  @Test
  void modulesUseOnlyThoseBelowThem() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        Stream.concat(ARROWS.keySet().stream(), Stream.of("spi", "storage", "cli", "testkit"))
            .toList()) {
      layers = layers.layer(module).definedBy("dev.segue." + module + "..");
    }
    for (Map.Entry<String, String> arrows : ARROWS.entrySet()) {
      layers =
          layers
              .whereLayer(arrows.getKey())
              .mayOnlyAccessLayers(("spi storage " + arrows.getValue()).split(" "));
    }
    layers
        .whereLayer("spi")
        .mayOnlyAccessLayers("storage")
        .whereLayer("storage")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
  }

  /** The layers keep it from the steps' classes, and this from their names. */
  @Test
  void theExecutionNamesNoParticularStep() throws IOException {
    List<String> names =
        Catalog.load(getClass().getClassLoader()).steps().stream()
            .map(step -> '"' + step.name() + '"')
            // Spark's progress has a field of this name.
            .filter(name -> !name.equals("\"watermark\""))
            .toList();
    assertThat(names).contains("\"aggregate\"");
    try (Stream<Path> files =
        Files.walk(Path.of(System.getProperty("segue.root"), "execution/src/main/java"))) {
      assertThat(files.filter(Files::isRegularFile).toList())
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain(names));
    }
  }

  @Test
  void noOperatorOrStepKnowsOfBinding() {
    noClasses()
        .that()
        .areAssignableTo(Operator.class)
        .and()
        .resideOutsideOfPackages(BINDING)
        .or()
        .areAssignableTo(StepDefinition.class)
        .or()
        .areAssignableTo(Combiner.class)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(BINDING)
        .check(CLASSES);
  }

  @Test
  void onlyTheCommandLineEndsTheProcess() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.segue.cli..")
        .should()
        .callMethod(System.class, "exit", int.class)
        .check(CLASSES);
  }
}
