-- busted's command, for whichever interpreter runs this file.
require("busted.runner") { standalone = false }
