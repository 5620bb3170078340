mount(DATA.spec).then(ready);
