"""Makes and products that are written in Latin letters in every language."""

BRANDS = {
    "car": """toyota|honda|nissan|mazda|subaru|suzuki|mitsubishi|lexus|kia|hyundai|ford|chevy|chevrolet|jeep
        |dodge|tesla|rivian|volvo|polestar|bmw|audi|mercedes|vw|volkswagen|skoda|porsche|fiat|renault|peugeot
        |citroen|dacia|vauxhall|opel|byd|corolla|civic|prius|camry|yaris|fiesta|outback""",
    "phone": "iphone|pixel|android|galaxy|oneplus|xperia|xiaomi|huawei|oppo|motorola|nokia|fairphone",
    "computer": "macbook|imac|mac|thinkpad|dell|xps|lenovo|asus|acer|chromebook|surface (pro|laptop)|hp",
    "system": "windows|linux|macos|mac|ubuntu|debian|fedora|arch|nixos|freebsd|manjaro",
    "editor": "vim|neovim|emacs|vscode|vs code|sublime|intellij|pycharm|zed|helix|cursor|xcode",
    "browser": "chrome|firefox|safari|vivaldi",
    "shell": "bash|zsh|powershell|nushell",
    "code": "python|java|javascript|typescript|rust|golang|ruby|php|kotlin|scala|haskell|elixir",
    "streaming": "spotify|apple music|tidal|deezer|youtube music|netflix|hulu",
    "notes": "notion|obsidian|evernote|onenote|logseq",
    "carrier": "verizon|vodafone|tmobile|t mobile|docomo|softbank|ahamo|povo|skt|giffgaff",
    "bank": "monzo|revolut|barclays|hsbc|natwest|lloyds|santander|starling|wells fargo|citibank",
    "console": "playstation|ps #|xbox|nintendo|steam deck",
    "camera": "canon|nikon|fujifilm|leica|olympus",
}
