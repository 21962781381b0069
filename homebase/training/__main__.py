from homebase.training.cli import main

main()
