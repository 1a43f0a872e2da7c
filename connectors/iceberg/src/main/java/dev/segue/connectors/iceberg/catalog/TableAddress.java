package dev.segue.connectors.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import dev.segue.storage.StoragePaths;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a table is: at a path, or in a catalog. */
public record TableAddress(
    @Property(
            "The table's folder: local, `hdfs://` or `s3a://`. A source also takes one of its metadata files.")
        @Nullable String path,
    @Property(
            value = "Iceberg's own catalog properties, such as `type: rest` and `uri`.",
            secret = true)
        @Nullable Map<String, String> catalog,
    @Property("The table's name in the catalog, such as `shop.orders`.") @Nullable String table) {
  public TableAddress {
    if (path != null ? catalog != null || table != null : catalog == null || table == null) {
      throw new SegueException("give either `path`, or both `catalog` and `table`.");
    } else if (path != null && path.isBlank()) {
      throw new SegueException("`path` is empty. Name the table's folder.");
    } else if (table != null && Arrays.stream(table.split("\\.", -1)).anyMatch(String::isBlank)) {
      throw new SegueException(
          "`" + table + "` is not a table's name. Write it like `shop.orders`.");
    }
  }

  /** The table's folder, if that is known without asking a catalog. */
  public List<String> folders(ConnectorContext context) {
    return place(context)
        .map(
            place ->
                isMetadataFile(place) ? StoragePaths.parent(StoragePaths.parent(place)) : place)
        .stream()
        .toList();
  }

  /** How messages name the table. It holds no secret. */
  public String name(ConnectorContext context) {
    return path != null ? context.display(place(context).orElseThrow()) : requireNonNull(table);
  }

  /** The folder or the metadata file. A Hadoop catalog is only a way to name folders. */
  Optional<String> place(ConnectorContext context) {
    if (path != null) {
      return Optional.of(storagePath(path, context));
    } else if (catalog == null || !"hadoop".equalsIgnoreCase(catalog.get("type"))) {
      return Optional.empty();
    }
    String warehouse = catalog.get("warehouse");
    if (warehouse == null) {
      throw new SegueException("a catalog of `type: hadoop` needs a `warehouse`.");
    }
    return Optional.of(
        StoragePaths.child(
            storagePath(warehouse, context), requireNonNull(table).replace('.', '/')));
  }

  static boolean isMetadataFile(String path) {
    return path.endsWith(".metadata.json") || path.endsWith(".metadata.json.gz");
  }

  /** A location as storage takes it. Iceberg's locations are not URIs, so nothing is decoded. */
  static String storagePath(String location, ConnectorContext context) {
    boolean isS3 = location.startsWith("s3://") || location.startsWith("s3n://");
    return context.resolve(isS3 ? "s3a" + location.substring(location.indexOf(':')) : location);
  }
}
