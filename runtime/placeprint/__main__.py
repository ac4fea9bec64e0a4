from placeprint.commands.main import main

main()
