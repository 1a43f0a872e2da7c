package dev.segue.connectors.kafka.registry;

import dev.segue.spi.option.Property;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The option {@code schemaRegistry}. */
public record RegistryOptions(
    @Property(
            value = "Its address, or several that are tried in turn.",
            shape = Property.Shape.SHORTHAND)
        List<String> url,
    @Property("The user, for basic authentication.") @Nullable String user,
    @Property(value = "That user's password.", secret = true) @Nullable String password,
    @Property(value = "A bearer token, in place of a user.", secret = true) @Nullable String token,
    @Property("The certificates to trust: a PEM, JKS or PKCS12 file.") @Nullable String trustStore,
    @Property(value = "That file's password.", secret = true) @Nullable String trustStorePassword,
    @Property("The client's key and certificate: a JKS or PKCS12 file.") @Nullable String keyStore,
    @Property(value = "That file's password.", secret = true) @Nullable String keyStorePassword) {

  @Override
  public String toString() {
    return "schemaRegistry";
  }
}
