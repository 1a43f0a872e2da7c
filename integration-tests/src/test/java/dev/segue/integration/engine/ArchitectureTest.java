package dev.segue.integration.engine;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.segue.api.Operator;
import dev.segue.spi.step.Combiner;
import dev.segue.spi.step.StepDefinition;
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

  /** What each module may use, besides the model and storage. */
  private static final Map<String, String> ARROWS =
      Map.of(
          "formats",
          "",
          "expressions",
          "formats",
          "checkpoint",
          "",
          "api",
          "",
          "kafka",
          "",
          "planner",
          "expressions checkpoint",
          "execution",
          "api planner expressions formats checkpoint",
          "sources",
          "formats kafka",
          "sinks",
          "formats kafka");

  @Test
  void modulesUseOnlyThoseBelowThem() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module :
        Stream.concat(ARROWS.keySet().stream(), Stream.of("model", "storage", "cli", "testkit"))
            .toList()) {
      layers = layers.layer(module).definedBy("dev.segue." + module + "..");
    }
    for (Map.Entry<String, String> arrows : ARROWS.entrySet()) {
      layers =
          layers
              .whereLayer(arrows.getKey())
              .mayOnlyAccessLayers(("model storage " + arrows.getValue()).split(" "));
    }
    layers
        .whereLayer("model")
        .mayOnlyAccessLayers("storage")
        .whereLayer("storage")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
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
