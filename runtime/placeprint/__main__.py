from placeprint.cli import main

main()
