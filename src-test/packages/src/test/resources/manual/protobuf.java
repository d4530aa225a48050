import dev.carryover.*;
import java.util.List;
import org.jspecify.annotations.Nullable;

record Item() {}

BLOCK
