from satscope.cli.main import main

main()
