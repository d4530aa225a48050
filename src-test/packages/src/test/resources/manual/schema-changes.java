import dev.carryover.*;
import org.jspecify.annotations.Nullable;

BLOCK
