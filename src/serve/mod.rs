pub struct Server;
impl Server {
    pub fn bind(_: Option<&std::path::Path>, _: u16) -> Result<Self, crate::Error> {
        Ok(Self)
    }
    pub fn address(&self) -> String {
        String::new()
    }
    pub fn run(self) {}
}
