name: Four Buttons
uuid: ba25ee3c-ced3-4dfd-880e-8b585d5921c1
source: An example of hoptable
license: permission
rights_owner: The hoptable project
validation: custom
