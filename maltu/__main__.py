from maltu.cli import main

main()
