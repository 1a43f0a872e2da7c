/** Numbers, dates and times to and from text, shared by casts and by the text formats. */
@NullMarked
package dev.segue.spi.text;

import org.jspecify.annotations.NullMarked;
