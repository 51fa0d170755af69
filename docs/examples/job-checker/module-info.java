/** A module that sees only what collsim exports. */
module example.checker {
    requires org.collsim;
}
