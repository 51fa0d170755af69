package org.collsim.transport;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.collsim.release.Release;

/**
 * What parameters cannot tell: which transports were built, and which networks the nodes have.
 *
 * <p>What is not stated is assumed. A transport that the {@code btl} list names is taken to be built and to have its
 * device, so that a list that works on its own cluster is not called broken. Any other is built if conda-forge builds
 * it for that release line, and has no device.
 *
 * @param built the components of the install
 * @param devices the transports whose network is present
 */
public record Site(Optional<Set<String>> built, Optional<Set<String>> devices) {
    /** Nothing is stated. */
    public static final Site ASSUMED = new Site(Optional.empty(), Optional.empty());

    /** conda-forge's build of the release line, on a node without network devices: what the model was checked on. */
    public static Site reference(Release release) {
        return ASSUMED.withBuilt(referenceBuild(release)).withDevices(Set.of());
    }

    public Site withBuilt(Collection<String> components) {
        return new Site(Optional.of(Set.copyOf(components)), devices);
    }

    public Site withDevices(Collection<String> transports) {
        return new Site(built, Optional.of(Set.copyOf(transports)));
    }

    /** The components taken to be built, given those that the list names. */
    Set<String> built(Release release, Collection<String> named) {
        Set<String> names = new HashSet<>(built.orElse(referenceBuild(release)));
        if (built.isEmpty()) {
            names.addAll(named);
            names.addAll(devices.orElse(Set.of()));
        }
        return names.stream().map(name -> Btls.canonical(release, name)).collect(toSet());
    }

    static Set<String> referenceBuild(Release release) {
        return switch (release.line()) {
            case "3.1" -> Set.of("self", "vader", "tcp");
            case "4.0" -> Set.of("self", "vader", "tcp", "smcuda");
            case "4.1" -> Set.of("self", "vader", "tcp", "smcuda", "openib");
            case "5.0", "6.0" -> Set.of("self", "sm", "tcp", "ofi", "uct", "usnic");
            default -> Set.of("self", "sm", "tcp");
        };
    }
}
