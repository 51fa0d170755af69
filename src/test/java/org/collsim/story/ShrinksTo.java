package org.collsim.story;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.FalsifiedSample;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** The property is false, and this is the counter-example to which jqwik shrinks. It is printed, with the reason. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@AddLifecycleHook(ShrinksTo.Expectation.class)
@interface ShrinksTo {
    String value();

    final class Expectation implements AroundPropertyHook {
        @Override
        public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
            PropertyExecutionResult result = property.execute();
            FalsifiedSample smallest = result.shrunkSample()
                    .map(FalsifiedSample.class::cast)
                    .or(result::originalSample)
                    .orElseThrow(() -> new AssertionError(
                            "jqwik found no counter-example", result.throwable().orElse(null)));
            Throwable failure = smallest.falsifyingError().orElseThrow();
            String job = smallest.parameters().get(0).toString();
            System.out.println("#### " + context.label() + "\n" + job
                    + String.valueOf(failure.getMessage()).strip().replaceAll("(?m)^", "# ") + "\n");
            assertThat(failure).isInstanceOf(AssertionError.class);
            assertThat(job)
                    .isEqualTo(context.findAnnotation(ShrinksTo.class)
                            .orElseThrow()
                            .value());
            return result.mapToSuccessful();
        }
    }
}
