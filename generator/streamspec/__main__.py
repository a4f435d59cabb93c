import sys


def main() -> None:
    try:
        from streamspec import cli

        cli.main()
    except ModuleNotFoundError as error:
        if (error.name or "streamspec").startswith("streamspec"):
            raise
        sys.exit(f"This command needs {error.name}; install streamspec with its dependencies.")


if __name__ == "__main__":
    main()
