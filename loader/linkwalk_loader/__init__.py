"""The `loader` command. Its modules are not a public interface."""
