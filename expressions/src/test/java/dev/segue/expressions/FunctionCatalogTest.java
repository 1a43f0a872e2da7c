package dev.segue.expressions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionCatalogTest {
  @Test
  void onlySynonymsShareAMainName() {
    assertThat(FunctionCatalog.mainNameOf("regexp_like")).isEqualTo("rlike");
    for (String name : List.of("ilike", "ilike_any", "ilike_all", "int", "string")) {
      assertThat(FunctionCatalog.mainNameOf(name)).isEqualTo(name);
    }
  }

  @Test
  void likeAndIlikeOverManyPatternsAreTwoFunctions() {
    assertThat(FunctionCatalog.find("ilike_any")).isNotSameAs(FunctionCatalog.find("like_any"));
    assertThat(FunctionCatalog.find("ilike_all")).isNotSameAs(FunctionCatalog.find("like_all"));
  }
}
