from wsdengine.cli import main

main()
