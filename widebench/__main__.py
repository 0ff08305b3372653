from widebench.cli.main import main

main()
